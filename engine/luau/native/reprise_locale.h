// Gives a file of Luau the "C" locale's functions, whatever the process has set. It comes after all other headers.
#pragma once

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

inline int reprise_isupper(int c) { return unsigned(c - 'A') < 26; }
inline int reprise_islower(int c) { return unsigned(c - 'a') < 26; }
inline int reprise_isdigit(int c) { return unsigned(c - '0') < 10; }
inline int reprise_isalpha(int c) { return reprise_isupper(c) || reprise_islower(c); }
inline int reprise_isalnum(int c) { return reprise_isalpha(c) || reprise_isdigit(c); }
inline int reprise_isxdigit(int c) { return reprise_isdigit(c) || unsigned((c | 32) - 'a') < 6; }
inline int reprise_isspace(int c) { return c == ' ' || unsigned(c - '\t') < 5; }
inline int reprise_iscntrl(int c) { return unsigned(c) < 32 || c == 127; }
inline int reprise_isgraph(int c) { return c > 32 && c < 127; }
inline int reprise_ispunct(int c) { return reprise_isgraph(c) && !reprise_isalnum(c); }
inline int reprise_toupper(int c) { return reprise_islower(c) ? c - 32 : c; }
inline int reprise_tolower(int c) { return reprise_isupper(c) ? c + 32 : c; }

double reprise_strtod(const char* text, char** end);
unsigned long long reprise_strtoull(const char* text, char** end, int base);
int reprise_snprintf(char* buffer, size_t size, const char* format, ...);

// A C library may have any of these as a macro.
#undef isupper
#define isupper reprise_isupper
#undef islower
#define islower reprise_islower
#undef isdigit
#define isdigit reprise_isdigit
#undef isalpha
#define isalpha reprise_isalpha
#undef isalnum
#define isalnum reprise_isalnum
#undef isxdigit
#define isxdigit reprise_isxdigit
#undef isspace
#define isspace reprise_isspace
#undef iscntrl
#define iscntrl reprise_iscntrl
#undef isgraph
#define isgraph reprise_isgraph
#undef ispunct
#define ispunct reprise_ispunct
#undef toupper
#define toupper reprise_toupper
#undef tolower
#define tolower reprise_tolower
#undef strtod
#define strtod reprise_strtod
#undef strtoull
#define strtoull reprise_strtoull
#undef snprintf
#define snprintf reprise_snprintf
#undef strtoul
#define strtoul reprise_strtoull
