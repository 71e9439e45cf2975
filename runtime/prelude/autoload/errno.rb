# defines: Errno, IO::EAGAINWaitReadable, IO::EAGAINWaitWritable, IO::EWOULDBLOCKWaitReadable, IO::EWOULDBLOCKWaitWritable, IO::EINPROGRESSWaitReadable, IO::EINPROGRESSWaitWritable

module Errno
  # Other systems' errors are NOERROR, so that portable programs can name them.
  foreign = %w[
    EAUTH EBADARCH EBADEXEC EBADMACHO EBADRPC ECAPMODE EDEVERR EDOOFUS EFTYPE EIPSEC ELAST ENEEDAUTH ENOATTR ENOPOLICY
    ENOTCAPABLE EPROCLIM EPROCUNAVAIL EPROGMISMATCH EPROGUNAVAIL EPWROFF EQFULL ERPCMISMATCH ESHLIBVERS
  ]
  classes = Primitive::Errnos.classes
  [["NOERROR", 0], *Primitive::Errnos.numbers].each do |name, number|
    classes[number] ? const_set(name, classes[number]) : classes[number] = Primitive::Errnos.new_class(name, number)
  end
  foreign.each { |name| const_set(name, NOERROR) }
end

class IO
  class EAGAINWaitReadable < Errno::EAGAIN
    include WaitReadable
  end

  class EAGAINWaitWritable < Errno::EAGAIN
    include WaitWritable
  end

  class EINPROGRESSWaitReadable < Errno::EINPROGRESS
    include WaitReadable
  end

  class EINPROGRESSWaitWritable < Errno::EINPROGRESS
    include WaitWritable
  end

  EWOULDBLOCKWaitReadable = EAGAINWaitReadable
  EWOULDBLOCKWaitWritable = EAGAINWaitWritable
end
