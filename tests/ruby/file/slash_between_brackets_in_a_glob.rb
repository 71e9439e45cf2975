Dir.chdir(__dir__) { p Dir.glob("[s/]lash_between_*.rb") }
p File.fnmatch("{*,#{"あ".encode("EUC-JP")}}", "あ", File::FNM_EXTGLOB)
p File.basename("x\x93_a".dup.force_encoding("CP932"), "_a").bytesize
