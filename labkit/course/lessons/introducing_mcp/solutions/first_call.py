async def read_document(client, doc_id):
    result = await client.call_tool("read_doc_contents", {"doc_id": doc_id})
    # A result holds a list of blocks, because a tool may also return images and more.
    return result.content[0].text
