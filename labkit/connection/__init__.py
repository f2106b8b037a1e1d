"""Starting and reaching servers, recording what they say, and explaining their failures."""
