p Regexp.new("\\\xC1\xC1".dup.force_encoding("ISO-8859-1")).inspect.b
