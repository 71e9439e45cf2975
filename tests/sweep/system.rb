require "pathname"
begin
  require "socket"
rescue LoadError
  require "socket.so"
end
require_relative "values"

module Sweep
  # The working directory of each call. No argument is a path that leads out of it.
  module Folder
    def self.reset
      Dir.chdir(@path ||= Dir.pwd)
      File.umask(0o22)
      empty(".")
      File.write("file", "héllo\nwörld\r\n\nend")
      Dir.mkdir("folder")
      File.write("folder/inner.rb", "")
      File.symlink("file", "link")
      File.utime(1, 2, "file", "folder")
    end

    def self.empty(folder)
      File.chmod(0o755, folder)
      Dir.children(folder).map { File.join(folder, it) }.each do |path|
        File.lstat(path).directory? ? (empty(path); Dir.rmdir(path)) : File.unlink(path)
      end
    end
  end

  # What these give has been sent something, and never has to wait for more.
  def self.ending(near, far) = near.tap { far.write("one\ntwo é"); far.close }
  def self.tcp_pair = TCPServer.open("127.0.0.1", 0) { [TCPSocket.new("127.0.0.1", it.addr[1]), it.accept] }

  PATHS = sources('"file" | "file" | "folder" | "link" | "absent" | "folder/inner.rb" | Pathname("file") | "f*/*"')
  MODES = sources('"r" | "w+" | "ab" | "r:BINARY:UTF-8" | "r:UTF-16LE" | File::RDWR | 0o600 | "\n" | "" | 0 | 1 | 4 | nil')
  SOCKET_WORDS = sources(":SOCKET | :REUSEADDR | :INET | :STREAM | :RD | Socket::MSG_PEEK | 1 | 4 | true")

  SYSTEM = Family.new(
    receivers: {
      IO => sources('Sweep.ending(*IO.pipe) | File.open("file") | File.open("file", "r+b") | File.open("file").tap(&:getc)'),
      File => sources('File.open("file", "a+") | File.open("new", "w:UTF-16LE") | File.open("file").tap(&:close)'),
      File::Stat => sources('File.stat("file") | File.lstat("link") | File.stat("folder")'),
      Dir => sources('Dir.new("folder") | Dir.new("folder").tap(&:close)'),
      Pathname => sources('Pathname("file") | Pathname("folder/") | Pathname("absent/./a.tar.gz") | Pathname("link")'),
      UNIXSocket => ["Sweep.ending(*UNIXSocket.pair)"],
      TCPSocket => ["Sweep.ending(*Sweep.tcp_pair)"],
      Addrinfo => sources('Addrinfo.tcp("127.0.0.1", 80) | Addrinfo.ip("::1") | Addrinfo.unix("file")'),
      Socket::Option => sources("Socket::Option.int(:INET, :SOCKET, :KEEPALIVE, 1) | Socket::Option.linger(true, 2)")
    },
    functions: {
      IO => %i[read binread readlines foreach write binwrite copy_stream try_convert], UNIXSocket => [], TCPSocket => [],
      Addrinfo => %i[unix], Socket => %i[sockaddr_un unpack_sockaddr_un unpack_sockaddr_in]
    },
    usual: { /Socket|Addrinfo/ => SOCKET_WORDS, /\A(IO|File)#/ => MODES, /\A(IO|File|Dir|Pathname)/ => PATHS * 2 + MODES },
    # These wait, look a name up, reach an address, or take any number for a descriptor.
    left_out: Regexp.union(
      /#(wait|ioctl|fcntl|initialize\z|reopen)|\.(mkfifo|chroot|fchdir|for_fd)|\A(File|Dir)\.(new|open)/,
      /\AAddrinfo#(connect|bind|listen|getnameinfo|family_addrinfo|marshal_load)|Socket#(send|(peer)?addr|recvfrom)/
    )
  )
end
