# The second byte of 表 and ソ is a backslash in Shift_JIS, and that of ア is "A".
text = "表ソ\\ アA\nａｂ ＡＢ x_1"
sources = ['\\\\', "A", '^.', '.$', '\b.', '[^\\\\ ]+', '(?i)ａｂ', '(?<=ア).', '.*ソ', '\w+\z', '(?<!表)[ソア]', '\R', '\X{3}']
%w[Shift_JIS EUC-JP GBK GB18030 UTF-16BE UTF-16LE UTF-32LE].each do |name|
  subject = text.encode(name)
  patterns = sources.map { Regexp.new(it.encode(name)) }
  puts name, patterns.map { subject.scan(it).map { it.encode("UTF-8") }.join(",").dump }.join(" ")
  p patterns.map { subject.rindex(it) }
end

{ "ISO-8859-1" => "Éß", "ISO-8859-5" => "Жё", "KOI8-R" => "Жё", "Windows-1254" => "ĞŞ", "IBM437" => "Éß" }.each do |name, word|
  p [word.upcase, word.downcase].map { Regexp.new(word.encode(name), "i").match?(it.encode(name)) }
end
p((Regexp.new('\p{Han}'.encode("ISO-8859-1")) rescue $!.message))
