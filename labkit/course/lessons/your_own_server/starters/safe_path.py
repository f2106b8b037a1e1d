def locate(root, name):
    raise NotImplementedError
