def sjis(text) = text.encode("Shift_JIS")

p sjis("ﾏﾐﾑﾒﾓ").tr(sjis("ﾏ-ﾓ"), sjis("マ-モ")).encode("UTF-8"), "\u{e000}".tr("\u{d7ff}-\u{e000}", "ab")
p "".delete("\xff"), "a".tr("", "\xff"), sjis("表").delete_prefix("\x95").b
p "ᾈǅ".swapcase, "İ".encode("ISO-8859-9").downcase.b, "\e$B".dup.force_encoding("ISO-2022-JP")
p "007".upto("10").to_a, "9".upto("11").map(&:encoding).uniq
p "a=41".unpack1("M").encoding, "\"\n".unpack("u")
p "ab".match(/b/) { it.pre_match }
text = +"a\xff"
p((text.scrub { text << "b"; "?" } rescue $!))
p((format("%1$<\u3012>s".encode("EUC-JP"), 1) rescue $!.message.encoding))
