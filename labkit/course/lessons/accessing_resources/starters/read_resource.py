import base64
import json

from mcp.types import BlobResourceContents


async def read_resource(client, uri):
    raise NotImplementedError
