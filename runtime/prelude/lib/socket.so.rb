Primitive.define_builtins("socket")

class SocketError < StandardError
end

class BasicSocket < IO
end

class Socket < BasicSocket
  module Constants
  end

  class ResolutionError < SocketError
    def error_code = @error_code
  end

  Primitive::Sockets.define_constants(self)
  Primitive::Sockets.define_constants(Constants)
end

require "tancho/socket/names"
require "tancho/socket/addresses"
require "tancho/socket/resolver"
require "tancho/socket/connections"
require "tancho/socket/messages"
require "tancho/socket/addrinfo"
require "tancho/socket/basic_socket"
require "tancho/socket/socket"
require "tancho/socket/ip_sockets"
require "tancho/socket/unix_sockets"
require "tancho/socket/option"
require "tancho/socket/ancillary_data"
require "tancho/socket/ifaddr"
