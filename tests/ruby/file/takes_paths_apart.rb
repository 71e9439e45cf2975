["", "/", "//a//b//", "a.tar.gz", ".profile", "dir.d/name.", "../x"].each do |path|
  p [File.dirname(path), File.basename(path), File.basename(path, ".*"), File.extname(path)]
end
p File.join("a/", ["/b", ["c"]], ""), File.expand_path("../c/./d", "/a/b"), File.dirname("/a/b/c", 2)
p Pathname("/a/b") + "../c", Pathname("a/./b/../c/").cleanpath, Pathname("/a/b").relative_path_from("/a/c/d")
