# encoding: us-ascii
name = "plain".encode("EUC-JP")
p "a #{name}".encoding, "a #{1}".encoding, [[], "b".encode("UTF-8")].join.encoding
