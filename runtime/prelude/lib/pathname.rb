# Pathname is in the core library. These methods need other libraries.
class Pathname
  def self.mktmpdir
    require "tmpdir"
    block_given? ? Dir.mktmpdir { |directory| yield new(directory) } : new(Dir.mktmpdir)
  end

  def find(ignore_error: true)
    return to_enum(:find, ignore_error:) unless block_given?
    require "find"
    Find.find(path, ignore_error:) { |found| yield self.class.new(path == "." ? found.delete_prefix("./") : found) }
  end

  def rmtree(noop: nil, verbose: nil, secure: nil)
    require "fileutils"
    tap { FileUtils.rm_rf(path, noop:, verbose:, secure:) }
  end
end
