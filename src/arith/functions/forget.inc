/* Undefines the macros that belong to one function. */
#undef OF_FUNCTION
#undef OPERANDS
#undef WAYS
#undef QUICK_WAYS
#undef SHORT_WAYS
#undef QUICK_MIDWAY
#undef SHORT_MIDWAY
#undef SHORT_LIMIT
#undef QUICK_MARKS_NAN
#undef QUICK_ABSOLUTE_ERROR
#undef QUICK_REGISTERS
#undef NARROW_HEADER
#undef ALONE_HEADER
