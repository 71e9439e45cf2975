# Arguments such as :INET or "SO_REUSEADDR" that stand for constants, and the names that `inspect` shows for numbers.

module Primitive::Sockets
  LEVEL_PREFIXES = {
    Socket::IPPROTO_IP => %w[IP_ IP], Socket::IPPROTO_IPV6 => %w[IPV6_ IPv6],
    Socket::IPPROTO_TCP => %w[TCP_ TCP], Socket::IPPROTO_UDP => %w[UDP_ UDP],
  }.freeze

  def self.numbers = @__numbers ||= constant_table.to_h

  def self.number_named(name, prefix) = numbers[name.start_with?(prefix) ? name : prefix + name]

  def self.full_name(number, prefix)
    numbers.each_pair { |name, known| return name.dup if known == number && name.start_with?(prefix) }
    nil
  end

  def self.short_name(number, prefix) = full_name(number, prefix)&.delete_prefix(prefix)

  # The block gives the number for a name.
  def self.constant_argument(argument, what)
    return Primitive::Sys.to_c_int(argument) if Integer === argument
    name = Symbol === argument ? argument.name : Primitive.try_to_str(argument)
    return Primitive::Sys.to_c_int(argument) unless name
    yield(name) or raise SocketError, "unknown #{what}: #{name}"
  end

  def self.family_named(name) = number_named(name, "AF_") || number_named(name, "PF_")

  def self.to_family(argument) = constant_argument(argument, "socket domain") { |name| family_named(name) }

  def self.to_socket_type(argument) = constant_argument(argument, "socket type") { |name| number_named(name, "SOCK_") }

  def self.to_shutdown(argument)
    constant_argument(argument, "shutdown argument") { |name| number_named(name, "SHUT_") }
  end

  def self.ip_family?(family) = family == Socket::AF_INET || family == Socket::AF_INET6

  def self.to_level(family, argument)
    constant_argument(argument, "protocol level") do |name|
      next Socket::SOL_SOCKET if name == "SOCKET" || name == "SOL_SOCKET"
      number_named(name, "IPPROTO_") if ip_family?(family)
    end
  end

  def self.to_option_name(family, level, argument)
    prefix, protocol = level == Socket::SOL_SOCKET ? %w[SO_ socket] : (LEVEL_PREFIXES[level] if ip_family?(family))
    return Primitive::Sys.to_c_int(argument) unless prefix
    constant_argument(argument, "#{protocol} level option name") { |name| number_named(name, prefix) }
  end

  def self.to_control_type(family, level, argument)
    prefix, protocol = level == Socket::SOL_SOCKET ? %w[SCM_ UNIX] : (LEVEL_PREFIXES[level] if ip_family?(family))
    return Primitive::Sys.to_c_int(argument) unless prefix
    constant_argument(argument, "#{protocol} control message") { |name| number_named(name, prefix) }
  end

  def self.level_name(family, level)
    return "SOCKET" if level == Socket::SOL_SOCKET
    short_name(level, "IPPROTO_") if ip_family?(family)
  end

  # The name of an option or control message. `own_prefix` is that of the socket's own level.
  def self.name_at_level(family, level, number, own_prefix)
    prefix, = level == Socket::SOL_SOCKET ? own_prefix : (LEVEL_PREFIXES[level] if ip_family?(family))
    short_name(number, prefix) if prefix
  end
end
