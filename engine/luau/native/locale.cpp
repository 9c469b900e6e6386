// Numbers to text and back in the "C" locale. reprise_locale.h declares these.

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

#ifdef _WIN32
static _locale_t plainLocale()
{
    static const _locale_t plain = _create_locale(LC_ALL, "C");
    return plain;
}

#define IN_PLAIN_LOCALE(function, ...) _##function##_l(__VA_ARGS__, plainLocale())
#else
// Sets this thread's locale for as long as it lasts.
struct PlainLocale
{
    locale_t outer;

    PlainLocale()
    {
        static const locale_t plain = newlocale(LC_ALL_MASK, "C", locale_t(0));
        outer = uselocale(plain);
    }

    ~PlainLocale()
    {
        uselocale(outer);
    }
};

#define IN_PLAIN_LOCALE(function, ...) (PlainLocale(), function(__VA_ARGS__))
#endif

double reprise_strtod(const char* text, char** end)
{
    return IN_PLAIN_LOCALE(strtod, text, end);
}

unsigned long long reprise_strtoull(const char* text, char** end, int base)
{
    return IN_PLAIN_LOCALE(strtoull, text, end, base);
}

// Luau's buffers hold whatever it formats, so the two systems' different ways of cutting short never matter.
int reprise_snprintf(char* buffer, size_t size, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
#ifdef _WIN32
    int length = _vsnprintf_l(buffer, size, format, plainLocale(), arguments);
#else
    int length = IN_PLAIN_LOCALE(vsnprintf, buffer, size, format, arguments);
#endif
    va_end(arguments);
    return length;
}
