def find_mentions(text, doc_ids):
    found = []
    # Longest first, so that @plan.md.bak is used up before plan.md is looked for.
    for doc_id in sorted(doc_ids, key=len, reverse=True):
        if f"@{doc_id}" in text:
            found.append(doc_id)
            text = text.replace(f"@{doc_id}", " ")
    return found
