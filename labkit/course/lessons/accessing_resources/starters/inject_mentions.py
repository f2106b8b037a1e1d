from urllib.parse import quote


async def attach(client, question, doc_ids):
    raise NotImplementedError
