def locate(root, name):
    path = (root / name).resolve()  # judge where it leads, not how it is spelt
    if not path.is_relative_to(root):
        return None
    if any(part.startswith(".") for part in path.relative_to(root).parts):
        return None
    return path
