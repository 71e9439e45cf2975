original = "0123456789" * 100
copy = original.dup
tail = original[10..]
copy.setbyte(0, 65)
tail << "!"
original.prepend(original).upcase!
p original.size, original[0, 3], copy[0, 3], tail[-3..], tail.size
text = +"ab"
p text.concat(text, text), text.bytesplice(0, 1, text), text.append_as_bytes(text, 33)
