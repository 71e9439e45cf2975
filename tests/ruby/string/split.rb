p " a  b\tc\n".split, " a  b c ".split(" ", 2), " a b ".split(" ", -1)
p "a,b,,c,,".split(","), "a,b,,c,,".split(",", -1), "a,b,c".split(",", 2), ",a".split(",")
p "abc".split(""), "abc".split(//, 2), "a1b22c".split(/(\d)+/), "".split(",", -1)
p "one\r\ntwo\n\n\nthree".lines(chomp: true), "one\n\n\ntwo\n".lines("")
