#include "read/npy.h"

#include "message.h"

#include <ctype.h>
#include <string.h>

/* A header of 32 dimensions needs under a kilobyte; the rest is room for padding. */
enum { MAX_HEADER_BYTES = 1 << 20 };

/* The header is a Python dict literal. */
typedef struct parser {
    const char *next, *end;
    const char *file;
} parser;

static _Noreturn void fail_damaged(const parser *p) {
    fail("%s: the .npy header is damaged at %s", p->file,
         quote(p->next, (size_t)(p->end - p->next)).text);
}

static void skip_spaces(parser *p) {
    while (p->next < p->end && isspace((unsigned char)*p->next))
        p->next++;
}

static bool accept(parser *p, const char *token) {
    skip_spaces(p);
    size_t length = strlen(token);
    if ((size_t)(p->end - p->next) < length || memcmp(p->next, token, length) != 0) return false;
    p->next += length;
    return true;
}

static void expect(parser *p, const char *token) {
    if (!accept(p, token)) fail_damaged(p);
}

/* After an item of a list that `closer` ends: whether another follows. */
static bool has_more(parser *p, const char *closer) {
    if (accept(p, ",")) return !accept(p, closer);
    expect(p, closer);
    return false;
}

static void parse_string(parser *p, char *out, size_t capacity) {
    if (!accept(p, "\"")) expect(p, "'");
    const char *close = memchr(p->next, p->next[-1], (size_t)(p->end - p->next));
    if (!close) fail_damaged(p);
    escape(out, capacity, p->next, (size_t)(close - p->next));
    p->next = close + 1;
}

static const char *describe_unsupported(const char *code) {
    switch (code[strspn(code, "<>=|")]) {
    case 'O': return "Python objects";
    case 'c': return "complex numbers";
    case 'f': return "floats that are not 32 or 64 bits wide";
    case 'S':
    case 'U': return "strings";
    case 'm':
    case 'M': return "dates or times";
    default: return "elements of an unknown type";
    }
}

static void parse_descr(parser *p, npy_header *header) {
    if (accept(p, "[")) {
        fail("%s: the array is structured; save one field of it as a plain array", p->file);
    }
    char code[32];
    parse_string(p, code, sizeof code);
    if (!dtype_from_code(code, &header->element)) {
        fail("%s: the array holds %s ('%s'); convert it to integers, float32 or float64", p->file,
             describe_unsupported(code), code);
    }
}

static void parse_order(parser *p, npy_header *header) {
    header->fortran_order = accept(p, "True");
    if (!header->fortran_order) expect(p, "False");
}

static _Noreturn void fail_too_large(const parser *p) {
    fail("%s: the shape in the .npy header is too large for any file", p->file);
}

static size_t parse_length(parser *p) {
    skip_spaces(p);
    const char *start = p->next;
    size_t length = 0;
    for (; p->next < p->end && isdigit((unsigned char)*p->next); p->next++) {
        if (length > PTRDIFF_MAX / 10) fail_too_large(p);
        length = 10 * length + (size_t)(*p->next - '0');
    }
    if (p->next == start) fail_damaged(p);
    accept(p, "L"); /* Python 2 wrote it */
    return length;
}

static void parse_shape(parser *p, npy_header *header) {
    expect(p, "(");
    if (accept(p, ")")) return;
    do {
        if (header->ndim == SB_MAX_DIMS) {
            fail("%s: the array has more than %d dimensions", p->file, SB_MAX_DIMS);
        }
        header->shape[header->ndim++] = parse_length(p);
    } while (has_more(p, ")"));
}

static npy_header parse_dict(parser *p) {
    static const struct {
        const char *key;
        void (*parse)(parser *, npy_header *);
    } fields[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};
    enum { FIELDS = sizeof fields / sizeof *fields };

    npy_header header = {0};
    bool seen[FIELDS] = {false};
    expect(p, "{");
    do {
        char key[32];
        parse_string(p, key, sizeof key);
        size_t k = 0;
        while (k < FIELDS && strcmp(key, fields[k].key) != 0)
            k++;
        if (k == FIELDS || seen[k]) fail("%s: the .npy header has a stray key '%s'", p->file, key);
        seen[k] = true;
        expect(p, ":");
        fields[k].parse(p, &header);
    } while (has_more(p, "}"));
    skip_spaces(p);
    if (p->next != p->end) fail_damaged(p);
    for (size_t k = 0; k < FIELDS; k++) {
        if (!seen[k]) fail("%s: the .npy header lacks '%s'", p->file, fields[k].key);
    }
    return header;
}

static const unsigned char *take(input *in, size_t count) {
    if (input_fill(in, count) < count) fail("%s: truncated inside the .npy header", in->name);
    in->next += count;
    return (const unsigned char *)in->next - count;
}

npy_header npy_read_header(input *in) {
    take(in, sizeof NPY_MAGIC - 1);
    const unsigned char *version = take(in, 2);
    if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
        fail("%s: .npy format %d.%d is unknown; 1.0, 2.0 and 3.0 are read", in->name, version[0],
             version[1]);
    }
    size_t width = version[0] == 1 ? 2 : 4, length = 0;
    const unsigned char *little_endian = take(in, width);
    while (width-- > 0)
        length = length << 8 | little_endian[width];
    if (length > MAX_HEADER_BYTES) {
        fail("%s: the .npy header claims %zu bytes; the limit is %d", in->name, length,
             MAX_HEADER_BYTES);
    }

    const char *text = (const char *)take(in, length);
    parser p = {.next = text, .end = text + length, .file = in->name};
    npy_header header = parse_dict(&p);
    /* Empty axes are passed over, since the strides of the others must still fit. */
    ptrdiff_t bytes = (ptrdiff_t)sb_type_size(header.element.type);
    for (int k = 0; k < header.ndim; k++) {
        size_t extent = header.shape[k];
        if (extent > 0 && __builtin_mul_overflow(bytes, extent, &bytes)) fail_too_large(&p);
    }
    return header;
}
