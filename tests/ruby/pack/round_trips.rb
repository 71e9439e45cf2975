{ "cCs>S<lq" => [-1, 255, -2, 3, -4, 2**62], "nNvV" => [1, 2, 3, 4], "eG" => [1.5, -0.1], "a4A4Z*" => %w[a b c],
  "B8h2" => %w[10100001 f1], "U*" => [65, 233, 0x1f600], "w2" => [300, 2**70], "m0" => ["any bytes\0"],
  "u" => ["uuencoded"], "M" => ["a=b\n"], "Cx2@5C" => [1, 2] }.each do |template, items|
  packed = items.pack(template)
  p [packed, packed.unpack(template)]
end
