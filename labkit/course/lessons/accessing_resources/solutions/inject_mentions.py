from urllib.parse import quote


async def attach(client, question, doc_ids):
    parts = []
    for doc_id in doc_ids:
        # Unencoded, a / in the id would not match the template.
        result = await client.read_resource("docs://documents/" + quote(doc_id, safe=""))
        parts.append(f'<document id="{doc_id}">\n{result.contents[0].text}\n</document>')
    return "\n".join([*parts, question])
