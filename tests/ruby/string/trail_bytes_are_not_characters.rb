# In Shift_JIS the second byte of these characters is a backslash.
text = "表\\ソ".encode("Shift_JIS")
p text.bytes.count(0x5c), text.count("\\"), text.index("\\"), text.rindex("\\"), text.end_with?("\\")
p text.partition("\\").map(&:bytesize)
p text.reverse.encode("UTF-8").codepoints, text.chop.bytesize
