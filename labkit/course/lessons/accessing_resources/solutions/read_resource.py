import base64
import json

from mcp.types import BlobResourceContents


async def read_resource(client, uri):
    result = await client.read_resource(uri)
    values = []
    for item in result.contents:  # usually one, but a server may send several
        if isinstance(item, BlobResourceContents):
            values.append(base64.b64decode(item.blob))
        elif item.mime_type == "application/json":  # plain text can look like JSON too
            values.append(json.loads(item.text))
        else:
            values.append(item.text)
    return values
