order = ...  # a string of all seven letters, such as "ABCDEFG"
