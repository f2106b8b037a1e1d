def handshake(client_name):
    raise NotImplementedError
