module Fcntl
  VERSION = "1.3.0"

  %i[
    F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL F_GETLK F_SETLK F_SETLKW F_RDLCK F_UNLCK F_WRLCK FD_CLOEXEC
    O_ACCMODE O_NDELAY
  ].each { |name| const_set(name, Primitive::Sys.c_constant(name)) }

  %i[APPEND CREAT EXCL NOCTTY NONBLOCK RDONLY RDWR TRUNC WRONLY].each do |name|
    const_set("O_#{name}", File.const_get(name))
  end

  F_SETPIPE_SZ, F_GETPIPE_SZ = 1031, 1032 if RUBY_PLATFORM.include?("linux")
end
