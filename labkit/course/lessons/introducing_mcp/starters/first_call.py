async def read_document(client, doc_id):
    raise NotImplementedError
