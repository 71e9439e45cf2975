p "hello".tr("a-y", "b-z"), "hello".tr("^l", "*"), "hello".tr("el", "x"), "hello".tr_s("el", "x")
p "a-b^".tr("a\\-^", "123"), "hello".tr!("x", "y"), "héllo".tr("é", "e").ascii_only?
p "hello world".count("a-m", "^l"), "hello".delete("l-o"), "aaabbb  c".squeeze("a "), "--a-b--".strip("-")
begin
  "a".count("z-a")
rescue ArgumentError => error
  puts error.message
end
