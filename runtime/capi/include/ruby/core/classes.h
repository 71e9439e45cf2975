/* The variables that hold core classes and modules. They are set before the first extension loads. */

#define RB_TANCHO_CLASSES(X) \
    X(rb_cArray, "Array") X(rb_cBasicObject, "BasicObject") X(rb_cBinding, "Binding") X(rb_cClass, "Class") \
    X(rb_cComplex, "Complex") X(rb_cDir, "Dir") X(rb_cEncoding, "Encoding") X(rb_cEnumerator, "Enumerator") \
    X(rb_cFalseClass, "FalseClass") X(rb_cFile, "File") X(rb_cFloat, "Float") X(rb_cHash, "Hash") X(rb_cIO, "IO") \
    X(rb_cInteger, "Integer") X(rb_cMatch, "MatchData") X(rb_cMethod, "Method") X(rb_cModule, "Module") \
    X(rb_cNilClass, "NilClass") X(rb_cNumeric, "Numeric") X(rb_cObject, "Object") X(rb_cProc, "Proc") \
    X(rb_cRandom, "Random") X(rb_cRange, "Range") X(rb_cRational, "Rational") X(rb_cRefinement, "Refinement") \
    X(rb_cRegexp, "Regexp") X(rb_cSet, "Set") X(rb_cStat, "File::Stat") X(rb_cString, "String") \
    X(rb_cStruct, "Struct") X(rb_cSymbol, "Symbol") X(rb_cThread, "Thread") X(rb_cTime, "Time") \
    X(rb_cTrueClass, "TrueClass") X(rb_cUnboundMethod, "UnboundMethod") X(rb_mComparable, "Comparable") \
    X(rb_mEnumerable, "Enumerable") X(rb_mErrno, "Errno") X(rb_mFileTest, "FileTest") X(rb_mGC, "GC") \
    X(rb_mKernel, "Kernel") X(rb_mMath, "Math") X(rb_mProcess, "Process") X(rb_mWaitReadable, "IO::WaitReadable") \
    X(rb_mWaitWritable, "IO::WaitWritable") X(rb_eArgError, "ArgumentError") X(rb_eEOFError, "EOFError") \
    X(rb_eEncCompatError, "Encoding::CompatibilityError") X(rb_eEncodingError, "EncodingError") \
    X(rb_eException, "Exception") X(rb_eFloatDomainError, "FloatDomainError") X(rb_eFrozenError, "FrozenError") \
    X(rb_eIOError, "IOError") X(rb_eIOTimeoutError, "IO::TimeoutError") X(rb_eIndexError, "IndexError") \
    X(rb_eInterrupt, "Interrupt") X(rb_eKeyError, "KeyError") X(rb_eLoadError, "LoadError") \
    X(rb_eLocalJumpError, "LocalJumpError") X(rb_eMathDomainError, "Math::DomainError") X(rb_eNameError, "NameError") \
    X(rb_eNoMatchingPatternError, "NoMatchingPatternError") \
    X(rb_eNoMatchingPatternKeyError, "NoMatchingPatternKeyError") X(rb_eNoMemError, "NoMemoryError") \
    X(rb_eNoMethodError, "NoMethodError") X(rb_eNotImpError, "NotImplementedError") X(rb_eRangeError, "RangeError") \
    X(rb_eRegexpError, "RegexpError") X(rb_eRuntimeError, "RuntimeError") X(rb_eScriptError, "ScriptError") \
    X(rb_eSecurityError, "SecurityError") X(rb_eSignal, "SignalException") X(rb_eStandardError, "StandardError") \
    X(rb_eStopIteration, "StopIteration") X(rb_eSyntaxError, "SyntaxError") X(rb_eSysStackError, "SystemStackError") \
    X(rb_eSystemCallError, "SystemCallError") X(rb_eSystemExit, "SystemExit") X(rb_eThreadError, "ThreadError") \
    X(rb_eTypeError, "TypeError") X(rb_eZeroDivError, "ZeroDivisionError")

#define RB_TANCHO_DECLARE(variable, path) extern VALUE variable;
RB_TANCHO_CLASSES(RB_TANCHO_DECLARE)
extern VALUE rb_eFatal, rb_default_rs;

#define rb_stdin rb_gv_get("$stdin")
#define rb_stdout rb_gv_get("$stdout")
#define rb_stderr rb_gv_get("$stderr")
#define rb_defout rb_stdout
#define rb_fs rb_gv_get("$;")
#define rb_rs rb_gv_get("$/")
#define rb_output_fs rb_gv_get("$,")
#define rb_output_rs rb_gv_get("$\\")
#define ruby_debug rb_gv_get("$DEBUG")
#define ruby_verbose (*rb_ruby_verbose_ptr())
