# The C API's colder functions on strings, encodings and regexps.
module Primitive::CApi
  def self.rb_String(object) = String(object)
  def self.rb_f_sprintf(args) = sprintf(*args) #: argv args
  def self.rb_str_format(args, format) = sprintf(format, *args) #: argv args
  def self.rb_str_cmp(string, other) = string <=> other #: -> int
  def self.rb_str_comparable(string, other) = Encoding.compatible?(string, other) #: -> bool
  def self.rb_str_concat(string, other) = string << other
  def self.rb_str_dump(string) = string.dump
  def self.rb_str_equal(string, other) = string == other
  def self.rb_str_inspect(string) = string.inspect
  def self.rb_str_new_with_class(model, bytes) = model.class.allocate.replace(bytes) #: bytes bytes
  def self.rb_str_plus(string, other) = string + other
  def self.rb_str_replace(string, other) = string.replace(other)
  def self.rb_str_scrub(string, replacement, &) = string.valid_encoding? ? nil : string.scrub(replacement, &)
  def self.rb_str_split(string, separator) = string.split(separator) #: text separator
  def self.rb_str_succ(string) = string.succ
  def self.rb_str_times(string, count) = string * count
  def self.rb_str_update(string, start, count, other) = (string[start, count] = other) #: long start, long count -> void
  def self.rb_id_attrset(name) = name.end_with?("=") ? name : :"#{name}=" #: ID name -> ID
  def self.rb_symname_p(name) = !name.to_sym.inspect.start_with?(':"') #: text name -> bool
  def self.rb_sym_all_symbols = Symbol.all_symbols
  def self.rb_sym_to_proc(name) = name.to_proc

  def self.utf8_of(code)
    raise RangeError, "pack(U): value out of range" if code > 0x7fffffff
    [code].pack("U")
  end

  def self.case_fold(character) = character.downcase(:fold)
  def self.encoding_of(object) = IO === object ? object.internal_encoding || object.external_encoding : object.encoding
  def self.rb_obj_encoding(object) = object.encoding
  def self.rb_enc_compatible(left, right) = Encoding.compatible?(left, right) #: -> encoding
  def self.rb_enc_set_default_external(encoding) = (Encoding.default_external = encoding) #: -> void
  def self.rb_enc_set_default_internal(encoding) = (Encoding.default_internal = encoding) #: -> void
  def self.rb_locale_charmap(_klass) = Encoding.locale_charmap

  def self.rb_enc_check(left, right) #: -> encoding
    Encoding.compatible?(left, right) or begin
      encodings = [left, right].map { |object| Encoding === object ? object : encoding_of(object) }
      names = encodings.map { |encoding| encoding == Encoding::BINARY ? "BINARY (ASCII-8BIT)" : encoding.name }
      raise Encoding::CompatibilityError, "incompatible character encodings: #{names.join(" and ")}"
    end
  end

  def self.rb_define_dummy_encoding(_name) = unsupported("define encodings") #: text _name -> int
  def self.rb_enc_alias(_name, _original) = unsupported("add names of encodings") #: text _name, text _original -> int

  def self.rb_tancho_is_in_class(code, name, encoding) #: uint code, text name, encoding encoding -> bool
    Regexp.new("[[:#{name}:]]".encode(encoding)).match?(code.chr(encoding))
  rescue RangeError
    false
  end

  # The options of `String#encode` that the ECONV_ flags stand for.
  def self.conversion_options(flags, options)
    known = { 0x2 => [:invalid, :replace], 0x20 => [:undef, :replace], 0x100 => [:universal_newline, true],
              0x1000 => [:crlf_newline, true], 0x2000 => [:cr_newline, true] }
    chosen = known.filter_map { |flag, option| option if flags & flag != 0 }.to_h
    chosen = chosen.except(:undef).merge(fallback: ->(character) { "&#x%X;" % character.ord }) if flags & 0xf0 == 0x30
    options ? chosen.merge(options) : chosen
  end

  def self.rb_str_encode(string, encoding, flags, options) #: int flags
    string.encode(encoding, **conversion_options(flags, options))
  end

  def self.convert_if_possible(string, from, to, flags, options)
    string.encode(to, from, **conversion_options(flags, options))
  rescue EncodingError
    string
  end

  def self.new_converter(from, to, flags, options)
    Encoding::Converter.new(from, to, **conversion_options(flags, options))
  rescue Encoding::ConverterNotFoundError
    nil
  end

  def self.check_converter(converter) = converter.last_error&.then { |error| raise error }

  # The number of the result in `rb_econv_result_t`.
  def self.convert_part(converter, source, target, room, flags)
    results = %i[invalid_byte_sequence undefined_conversion destination_buffer_full source_buffer_empty finished
                 after_output incomplete_input]
    options = { partial_input: flags & 0x20000 != 0, after_output: flags & 0x40000 != 0 }
    results.index(converter.primitive_convert(source, target, nil, room, **options))
  end

  def self.rb_reg_new(source, options) = rb_reg_new_str(source, options) #: bytes source, int options
  def self.rb_reg_new_str(source, options) = Regexp.new(source, options) #: int options
  def self.rb_reg_regcomp(source) = Regexp.new(source)
  def self.rb_reg_match(regexp, string) = regexp =~ string
  def self.rb_reg_options(regexp) = regexp.options #: -> int
  def self.rb_reg_quote(string) = Regexp.escape(string)
  def self.rb_reg_nth_match(group, match) = match && match[group] #: int group
  def self.rb_reg_last_match(match) = match && match[0]
  def self.rb_reg_match_pre(match) = match&.pre_match
  def self.rb_reg_match_post(match) = match&.post_match
  def self.rb_tancho_regexp_source(regexp) = regexp.source
  def self.patterns = @__patterns ||= {}.compare_by_identity
  def self.drop_pattern(regexp) = patterns.delete(regexp)

  # A Regexp, or what is wrong with its source.
  def self.keep_pattern(source, options)
    Regexp.new(source, options & 7 | Regexp::FIXEDENCODING).tap { patterns[it] = true }
  rescue RegexpError => error
    error.message
  end

  def self.named_groups(regexp) = regexp.named_captures

  # A MatchData is never reused here.
  def self.rb_match_busy(_match) = nil #: -> void

  def self.rb_enc_reg_new(source, encoding, options) #: bytes source, encoding encoding, int options
    Regexp.new(source.force_encoding(encoding), options)
  end

  def self.rb_reg_search(regexp, string, start, backward) #: long start, bool backward -> long
    (backward ? string.byterindex(regexp, start) : string.byteindex(regexp, start)) || -1
  end
end
