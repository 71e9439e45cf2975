# Pathname is in the core library. These are the methods that `require "pathname"` adds.
# dispatch: always
class Pathname
  def self.mktmpdir
    require "tmpdir"
    block_given? ? Dir.mktmpdir { |directory| yield new(directory) } : new(Dir.mktmpdir)
  end

  def find(ignore_error: true)
    return to_enum(:find, ignore_error:) unless block_given?
    raise Errno::ENOENT, path unless File.exist?(path)
    pending = [path]
    while (entry = pending.pop)
      # `Find.prune` throws this.
      catch(:prune) do
        yield self.class.new(path == "." ? entry.delete_prefix("./") : entry)
        pending.concat(Primitive::Pathnames.entries_below(entry, ignore_error).reverse)
      end
    end
  end

  def rmtree(noop: nil, verbose: nil, secure: nil)
    if noop || verbose || secure
      require "fileutils"
      FileUtils.rm_rf(path, noop:, verbose:, secure:)
    else
      Primitive::Pathnames.remove_tree(path)
    end
    self
  end
end

module Primitive::Pathnames
  # Symbolic links are not followed.
  def self.entries_below(path, ignore_error)
    File.lstat(path).directory? ? Dir.children(path).sort.map { |name| File.join(path, name) } : []
  rescue Errno::ENOENT, Errno::EACCES, Errno::ENOTDIR, Errno::ELOOP, Errno::ENAMETOOLONG, Errno::EINVAL
    ignore_error ? [] : raise
  end

  # Like `rm -rf`, it leaves what it cannot remove.
  def self.remove_tree(path)
    entries_below(path, true).each { |entry| remove_tree(entry) }
    File.lstat(path).directory? ? Dir.rmdir(path) : File.unlink(path)
  rescue SystemCallError
    nil
  end
end
