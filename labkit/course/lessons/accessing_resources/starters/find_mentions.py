def find_mentions(text, doc_ids):
    raise NotImplementedError
