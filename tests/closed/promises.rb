# The calls that Ruby promises to make on a program's behalf. Labels are `Owner#method` or `Owner.method`.
module Promises
  # What every object may be asked, by any method whose contract needs it.
  PROTOCOLS = %w[
    each each_entry size <=> == === eql? hash to_s inspect coerce to_int to_proc default respond_to?
    respond_to_missing? initialize_dup initialize_clone initialize_copy instance_variables_to_inspect
  ].freeze

  # Numbers, and the times and sequences that are counted in them, work on any Numeric through these.
  ARITHMETIC = %w[
    + - * / % -@ < > <= >= abs arg denominator div fdiv finite? floor infinite? numerator quo real? remainder to_f to_i
    to_r zero?
  ].freeze
  NUMBER = /\A(Integer|Float|Rational|Complex|Numeric|Comparable|BigDecimal)#/
  COUNTED = /\A(Integer|Float|Rational|Complex|Numeric|BigDecimal|Math|Time|Date|Enumerator|Range|File::Stat\#|
              Kernel\.(Rational|Complex|format)|Marshal\.load|Class\#new|Random)/x

  # Who else calls what. Most are a method that calls `super`, or one that its documentation defines by another.
  OTHERS = {
    /\AEnumerable#(any\?|count|chunk|slice_after|slice_before|zip|sum|to_set|max|min|minmax|reverse_each)\z/ =>
      /\A(Range|Set|Enumerator::Lazy)#/,
    /\ARange#(min|max|reverse_each)\z/ => /\ARange#(minmax|max)\z/,
    /\AException(#(backtrace|set_backtrace|detailed_message|message)|\.exception)\z|\AKeyError#key\z/ =>
      /\AException#(full|detailed)_message\z/,
    /\AIO#(close|closed\?)\z/ => /\AIO\.(open|pipe|popen)\z/,
    /\AStringIO#(getbyte|getc|gets|read|write)\z/ => /\AStringIO#/,
    /\ARegexp#match\z/ => /\A(String|Symbol)#match\z/,
    /\ATime#(year|mon|mday|hour|min|sec|subsec|utc_offset)\z/ => /\ATime#to_date(time)?\z/,
    /\ATime\.local\z/ => /\ADate#to_time\z/,
    /\ADigest::\w+[.#](digest|update|reset)\z/ => /\ADigest::Class\.hexdigest\z/,
    /\AClass#new\z/ => /\A(Digest::Class\.|DateTime#to_time\z)/,
    /#\+\z/ => /#sum\z/,
    /\AArray#any\?\z/ => /\ASet#(intersect|disjoint)\?\z/,
    /\AString#replace\z/ => /\AString#unicode_normalize!\z/,
    # Marshal finds classes by their names.
    /\A[A-Z]\w*\z/ => /\AMarshal\./,
  }.freeze

  def self.allow?(replaced, noticer)
    name = replaced[/[#.](.+)/, 1]
    PROTOCOLS.include?(name) ||
      (ARITHMETIC.include?(name) && NUMBER.match?(replaced) && COUNTED.match?(noticer)) ||
      OTHERS.any? { |method, callers| method.match?(replaced) && callers.match?(noticer) }
  end
end
