async def edit_works(client, doc_id):
    raise NotImplementedError
