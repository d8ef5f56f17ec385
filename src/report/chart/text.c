/* Users' text in XML: escaping it, estimating its width, and breaking it into lines. */
#include "report/chart/canvas.h"

#include <string.h>

enum { REPLACEMENT = 0xFFFD };

static bool allowed_in_xml(uint32_t code) {
    return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) && code != 0xFFFE && code != 0xFFFF;
}

/* Steps over one character of UTF-8, or one byte of anything else. */
static uint32_t next_character(const char **cursor) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000}; /* below these, a form is overlong */
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) return REPLACEMENT;
    int following = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x3FU >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return REPLACEMENT;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    *cursor += following;
    return code >= least[following] && allowed_in_xml(code) ? code : REPLACEMENT;
}

static const char *substitute(uint32_t code) {
    switch (code) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\'': return "&#39;";
    case REPLACEMENT: return "\uFFFD";
    default: return code < ' ' || (code >= 0x7F && code < 0xA0) ? " " : NULL;
    }
}

ohp_text_span ohp_span_of(const char *text) {
    if (!text) text = "";
    return (ohp_text_span){.start = text, .end = text + strlen(text)};
}

void ohp_span_write(FILE *stream, ohp_text_span span) {
    while (span.start < span.end) {
        const char *first = span.start, *instead = substitute(next_character(&span.start));
        ohp_text_span bytes =
            instead ? ohp_span_of(instead) : (ohp_text_span){.start = first, .end = span.start};
        fwrite(bytes.start, 1, bytes.end - bytes.start, stream);
    }
}

void ohp_write_escaped(FILE *stream, const char *text) { ohp_span_write(stream, ohp_span_of(text)); }

/* Rounded from DejaVu Sans, the widest of the usual sans-serif fonts. */
static double width_of(uint32_t code) {
    if (code == 0x2212 || code == 0xD7) return 0.84; /* minus and times */
    if (code >= 0x80) return code < 0x1100 ? 0.75 : 1.05;
    if (code <= ' ' || strchr("iljIJ.,:;'|", (int)code)) return 0.32;
    if (strchr("ftr!()[]/-", (int)code)) return 0.41;
    if (strchr("mwMW@%", (int)code)) return 0.99;
    if (strchr("#&+<=>^~", (int)code)) return 0.84;
    return code >= 'A' && code <= 'Z' ? 0.76 : 0.635;
}

double ohp_span_width(ohp_text_span span) {
    double width = 0;
    while (span.start < span.end) width += width_of(next_character(&span.start));
    return width;
}

ohp_text_span ohp_span_head(ohp_text_span span, double room) {
    const char *end = span.start;
    for (const char *next = end; next < span.end; end = next) {
        room -= width_of(next_character(&next));
        if (room < 0) break;
    }
    return (ohp_text_span){.start = span.start, .end = end};
}

ohp_text_span ohp_span_tail(ohp_text_span span, double room) {
    double excess = ohp_span_width(span) - room;
    while (excess > 0 && span.start < span.end) excess -= width_of(next_character(&span.start));
    return span;
}

/* Dotted paths break after their punctuation, but numbers stay whole. */
static bool may_break_before(const char *next) {
    return next[0] == ' ' || (strchr("._/-", next[-1]) && (next[0] < '0' || next[0] > '9'));
}

ohp_text_span ohp_span_take_line(ohp_text_span *rest, double room) {
    ohp_text_span line = ohp_span_head(*rest, room);
    if (line.end < rest->end) {
        const char *gap = line.end;
        while (gap > line.start && !may_break_before(gap)) gap--;
        if (gap > line.start) line.end = gap;
    }
    rest->start = line.end + strspn(line.end, " ");
    return line;
}
