import json


def request(process, message):
    raise NotImplementedError
