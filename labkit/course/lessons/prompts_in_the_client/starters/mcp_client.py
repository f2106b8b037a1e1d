import base64
import json
import sys
from urllib.parse import quote

from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import BlobResourceContents

# Lesson 6: paste MCPClient, to_claude_tools and run_loop, with any helpers that they call.

# Lesson 8: paste read_resource, find_mentions and attach.

# This lesson: paste expand_command.
