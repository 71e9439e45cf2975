p File.fnmatch?("*.rb", "a/b.rb"), File.fnmatch?("*.rb", "a/b.rb", File::FNM_PATHNAME)
p File.fnmatch?("**/b.rb", "x/y/b.rb", File::FNM_PATHNAME), File.fnmatch?("*", ".hidden")
p File.fnmatch?("[^a-c]\\?", "d?"), File.fnmatch?("{a,b{c,d}}", "bd", File::FNM_EXTGLOB)

root = File.join(ENV.fetch("TMPDIR", "/tmp"), "tancho-glob-#{$$}")
folders = ["", "/lib", "/lib/deep", "/.git"].each { |name| Dir.mkdir(root + name) }
files = %w[/b.rb /lib/a.rb /lib/deep/c.txt /.git/d.rb].each { |name| File.write(root + name, "") }
p Dir.glob("**/*.rb", base: root), Dir.glob("**/", base: root), Dir.glob("{lib/*,*.rb}", base: root)
p Dir.glob("**/*.rb", File::FNM_DOTMATCH, base: root)
files.each { |name| File.delete(root + name) }
folders.reverse_each { |name| Dir.rmdir(root + name) }
