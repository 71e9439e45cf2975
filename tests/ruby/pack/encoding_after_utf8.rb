p [[233, 233].pack("UU"), [233, 65].pack("UC"), [65, 233].pack("CU"), [233, "a"].pack("Um"), ["a", 233].pack("mU")].map(&:encoding)
