require "pathname"

root = Pathname(ENV.fetch("TMPDIR", "/tmp")) / "tancho-tree-#{Process.pid}"
%w[kept doomed/b doomed/a/deep].each { |folder| (root / folder).mkpath }
(root / "kept/file").write("")
(root / "doomed/link").make_symlink(root / "kept")
list = -> { puts root.find.map { |entry| entry.relative_path_from(root) }.join(" ") }

list.call
root.find { |entry| entry == root / "doomed" ? throw(:prune) : puts(entry.relative_path_from(root)) }
(root / "doomed").rmtree.rmtree
list.call
p root.rmtree.exist?
