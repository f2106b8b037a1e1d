async def edit_works(client, doc_id):
    before = await client.call_tool("read_doc_contents", {"doc_id": doc_id})
    old = before.content[0].text  # the whole text is sure to occur exactly once
    new = old + " Tested."
    await client.call_tool("edit_document", {"doc_id": doc_id, "old_str": old, "new_str": new})
    # The edit's own result is only a claim. Reading back is the evidence.
    after = await client.call_tool("read_doc_contents", {"doc_id": doc_id})
    return after.content[0].text == new
