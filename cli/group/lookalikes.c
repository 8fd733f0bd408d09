#include "group/lookalikes.h"

#include "message.h"

#include <ctype.h>

/* More labels than this, or longer ones, were not typed. */
enum { MOST_LABELS = 10000, LONGEST_LABEL = 256 };

enum { NO_BREAK_SPACE = 0xa0, FULL_WIDTH_OFFSET = 0xff01 - '!' };

/* The ASCII character that stands for the UTF-8 at `*k`, or else the byte there. Moves past it. */
static int take_plain(cell label, size_t *k) {
    const unsigned char *p = (const unsigned char *)label.text + *k;
    size_t left = label.length - *k;
    if (left >= 2 && p[0] == 0xc2 && p[1] == NO_BREAK_SPACE) {
        *k += 2;
        return ' ';
    }
    int narrow = left >= 3 && p[0] == 0xef
                     ? (0xf000 | (p[1] & 63) << 6 | (p[2] & 63)) - FULL_WIDTH_OFFSET
                     : 0;
    bool full_width = narrow >= '!' && narrow <= '~';
    *k += full_width ? 3 : 1;
    return full_width ? narrow : *p;
}

/* In lower case, with single spaces between words and no full stop at the end. */
static cell simplify(cell label, char room[LONGEST_LABEL]) {
    size_t length = 0;
    for (size_t k = 0; k < label.length;) {
        int c = take_plain(label, &k);
        if (!isspace(c)) {
            room[length++] = (char)tolower(c);
        } else if (length > 0 && room[length - 1] != ' ') {
            room[length++] = ' ';
        }
    }
    while (length > 0 && (room[length - 1] == ' ' || room[length - 1] == '.'))
        length--;
    return (cell){room, length};
}

/* U+0300 to U+036F, which go on the letter before. */
static bool is_accent(const unsigned char *p) {
    return p[0] == 0xcc || (p[0] == 0xcd && p[1] < 0xb0);
}

/* U+00C0 to U+017F. */
static bool is_accented_letter(const unsigned char *p) {
    return p[0] >= 0xc3 && p[0] <= 0xc5;
}

static bool find_in_labels(const names *labels, bool (*is_wanted)(const unsigned char *),
                           quoted *text) {
    for (size_t k = 0; k < labels->count && k < MOST_LABELS; k++) {
        cell label = names_get(labels, k);
        for (size_t at = 0; at + 1 < label.length; at++) {
            const unsigned char *p = (const unsigned char *)label.text + at;
            if ((p[1] & 0xc0) != 0x80 || !is_wanted(p)) continue;
            *text = quote(label.text, label.length);
            return true;
        }
    }
    return false;
}

/* macOS writes an accent apart from its letter. To pair such labels would take Unicode's tables. */
static void note_mixed_accents(const names *labels, const char *file) {
    quoted apart, joined;
    if (find_in_labels(labels, is_accent, &apart) &&
        find_in_labels(labels, is_accented_letter, &joined)) {
        note("%s: accents are separate characters in %s but not in %s, so labels that look alike "
             "may be different groups",
             file, apart.text, joined.text);
    }
}

void note_lookalikes(const names *labels, const char *file) {
    note_mixed_accents(labels, file);
    names simple = {0};
    for (size_t k = 0; k < labels->count && k < MOST_LABELS; k++) {
        char room[LONGEST_LABEL];
        cell label = names_get(labels, k);
        size_t first =
            names_find(&simple, label.length > LONGEST_LABEL ? label : simplify(label, room));
        if (first == k) continue;
        cell other = names_get(labels, first);
        note("%s: %s and %s look alike, but are different text, and so different groups", file,
             quote(other.text, other.length).text, quote(label.text, label.length).text);
        break;
    }
    names_free(&simple);
}
