module RbConfig
  sizes = {
    1 => ["char", "int8_t", "uint8_t"],
    2 => ["short", "int16_t", "uint16_t"],
    4 => ["int", "int32_t", "uint32_t", "float", "wchar_t"],
    8 => ["long", "long long", "int64_t", "uint64_t", "double", "void*", "size_t", "ssize_t", "ptrdiff_t", "intptr_t",
          "uintptr_t", "intmax_t", "off_t", "time_t", "clock_t", "dev_t", "rlim_t"],
    16 => ["__int128", "long double"]
  }
  SIZEOF = sizes.flat_map { |size, types| types.map { |type| [type, size] } }.to_h.freeze

  signed = { FIXNUM: 63, CHAR: 8, SCHAR: 8, SHRT: 16, INT: 32, LONG: 64, LLONG: 64, INT8: 8, INT16: 16, INT32: 32,
             INT64: 64, INT128: 128, INTMAX: 64, INTPTR: 64, PTRDIFF: 64, SSIZE: 64 }
  unsigned = { UCHAR: 8, USHRT: 16, UINT: 32, ULONG: 64, ULLONG: 64, UINT8: 8, UINT16: 16, UINT32: 32, UINT64: 64,
               UINT128: 128, UINTMAX: 64, UINTPTR: 64, SIZE: 64 }
  limits = unsigned.to_h { |name, bits| ["#{name}_MAX", (1 << bits) - 1] }
  signed.each { |name, bits| limits.update("#{name}_MAX" => (1 << bits - 1) - 1, "#{name}_MIN" => -(1 << bits - 1)) }
  LIMITS = limits.freeze
end
