# The C API's exceptions and warnings.
module Primitive::CApi
  def self.unsupported(action) = raise(NotImplementedError, "Tancho does not let a C extension #{action}")
  def self.fatal_class = Exception.subclasses.find { |klass| klass.name == "fatal" }
  def self.frozen_error(message, receiver) = FrozenError.new(message, receiver:)
  def self.catch_with(tag, body) = catch(tag, &body)

  def self.rb_exc_new(klass, message) = dispatch(klass).new(message) #: bytes message
  def self.rb_exc_new_cstr(klass, message) = rb_exc_new(klass, message.b) #: text message
  def self.rb_exc_raise(exception) = raise(exception) #: -> noreturn
  def self.rb_exc_fatal(exception) = raise(exception) #: -> noreturn
  def self.rb_make_backtrace = caller(0)
  def self.rb_backtrace = caller(0).each { |line| $stderr.puts("\tfrom #{line}") } #: -> void
  def self.rb_throw(tag, value) = throw(tag.to_sym, value) #: text tag -> noreturn
  def self.rb_throw_obj(tag, value) = throw(tag, value) #: -> noreturn
  def self.rb_exit(status) = exit(status) #: int status -> noreturn
  def self.rb_interrupt = raise(Interrupt, "") #: -> noreturn
  def self.rb_eof_error = raise(EOFError, "end of file reached") #: -> noreturn
  def self.rb_syserr_new(number, detail) = rb_syserr_new_str(number, detail) #: int number, text detail
  def self.rb_syserr_new_str(number, detail) = Primitive::Errnos.exception(number, detail) #: int number
  def self.rb_p(object) = p(object) #: -> void

  def self.rb_invalid_str(text, type) #: text text, text type -> noreturn
    raise ArgumentError, "invalid string for #{type}: #{text.inspect}"
  end

  def self.rb_make_exception(args) #: argv args
    Primitive::Exceptions.prepare(*args, cause: nil) unless args.empty?
  end

  def self.rb_readwrite_syserr_fail(is_writing, number, detail) #: bool is_writing, int number, text detail -> noreturn
    kind = is_writing ? :WaitWritable : :WaitReadable
    name = { Errno::EAGAIN::Errno => :EAGAIN, Errno::EINPROGRESS::Errno => :EINPROGRESS }[number]
    raise name ? IO.const_get("#{name}#{kind}").new(detail) : rb_syserr_new(number, detail).extend(IO.const_get(kind))
  end

  def self.warn(message, category_number)
    category = [nil, :deprecated, :experimental, :performance, :strict_unused_block][category_number]
    Primitive::Warnings.warn(message, category) if category.nil? || Warning[category]
  end
end
