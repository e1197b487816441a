package dev.sluice.domain.value;

import java.util.Arrays;
import java.util.List;

/**
 * How much of {@code max_chars} a value spends: its characters as JSON, or two for each token that it is likely to take,
 * whichever is more. Clients bound an answer in tokens. English has four characters to a token, and Amharic half of one.
 *
 * <p>Costs are in hundredths of a token, fitted to the o200k tokenizer. They hold for a page of text, not for a word.
 */
public final class Weight {
    private static final int TOKEN = 100;
    private static final int CHARS_PER_TOKEN = 2;
    private static final int PLAIN_LETTER = 10;

    /** A bit for each one's place in the alphabet, which both cases have in their last five bits. */
    private static final int VOWELS =
            "aeiouy".chars().map(vowel -> 1 << (vowel & 31)).sum();

    /** Where each run of scripts starts, and what one of its UTF-16 units costs. A tokenizer spells rare ones in bytes. */
    private static final int[][] SCRIPTS = {
        {0x0080, 100}, // accented Latin
        {0x0250, 200}, // phonetic signs
        {0x0370, 50}, // Greek, Cyrillic, Armenian, Hebrew, Arabic
        {0x0700, 200}, // Syriac, Thaana
        {0x0800, 300},
        {0x0900, 60}, // Devanagari, Bengali
        {0x0A00, 70}, // Gurmukhi, Gujarati
        {0x0B00, 120}, // Oriya
        {0x0B80, 70}, // Tamil, Telugu, Kannada, Malayalam, Sinhala, Thai
        {0x0E80, 200}, // Lao, Tibetan
        {0x1000, 70}, // Myanmar, Georgian
        {0x1100, 300},
        {0x1200, 240}, // Ethiopic
        {0x13A0, 320}, // Cherokee, Canadian syllabics
        {0x1780, 70}, // Khmer
        {0x1800, 300},
        {0x1E00, 100}, // Vietnamese
        {0x1F00, 250},
        {0x2000, 100}, // dashes and quotes
        {0x2070, 250}, // symbols
        {0x3000, 100}, // kana
        {0x3100, 300},
        {0x4E00, 130}, // Han
        {0xA000, 300},
        {0xAC00, 110}, // Hangul
        {0xD800, 250}, // the first half of a pair: four tokens in all
        {0xD83C, 150}, // three for an emoji
        {0xD83F, 250},
        {0xDC00, 150},
        {0xE000, 300},
        {0xFE00, 150}, // variation selectors, full-width forms
    };

    private static final int[] STARTS =
            Arrays.stream(SCRIPTS).mapToInt(script -> script[0]).toArray();

    private Weight() {}

    public static int of(Value value) {
        return of(value, JsonSize.of(value));
    }

    /** For a value whose characters are already counted. */
    public static int of(Value value, int chars) {
        return Math.clamp(Math.ceilDiv(cost(value) * CHARS_PER_TOKEN, TOKEN), chars, Integer.MAX_VALUE);
    }

    /** The quotes, comma and brackets between two members make one token together, as in {@code "],["}. */
    private static long cost(Value value) {
        return switch (value) {
            case Value.Text(String text) -> cost(text);
            case Value.Num(String digits) -> cost(digits);
            case Value.JsonText(String json) -> cost(json);
            case Value.Null _, Value.Bool _ -> TOKEN;
            case Value.Arr(List<Value> items) -> {
                long cost = 0;
                for (Value item : items) {
                    cost += TOKEN + cost(item);
                }
                yield cost;
            }
            case Value.Obj(List<Value.Field> fields) -> {
                long cost = 0;
                for (Value.Field field : fields) {
                    cost += 2 * TOKEN + cost(field.name()) + cost(field.value());
                }
                yield cost;
            }
        };
    }

    private static long cost(String text) {
        byte[] bytes = Latin1.of(text);
        long cost = 0;
        int before = ' ';
        int at = 0;
        while (at < bytes.length) {
            int c = bytes[at];
            int start = at++;
            if (isLetter(c)) {
                // A word is about one token.
                cost += before > 0x7F ? TOKEN / 2 : TOKEN;
                for (int consonants = isVowel(c) ? 0 : 1; at < bytes.length && isLetter(bytes[at]); at++) {
                    before = c;
                    c = bytes[at];
                    consonants = isVowel(c) ? 0 : consonants + 1;
                    cost += c > 'Z' && before > 'Z' && c != before && consonants <= 2
                            ? PLAIN_LETTER
                            : letter(c, before, consonants);
                }
            } else if (isDigit(c)) {
                while (at < bytes.length && isDigit(bytes[at])) {
                    at++;
                }
                // Digits go in threes, and take no space with them as a word does.
                cost += (long) TOKEN * ((at - start + 2) / 3 + (before == ' ' && start > 0 ? 1 : 0));
            } else {
                c = c < 0 || c == '?' ? text.charAt(start) : c;
                cost += other(c, before);
            }
            before = c;
        }
        return cost;
    }

    /** For a letter after another. Those that no word would have together, as in base64, are a token to every two. */
    private static int letter(int c, int before, int consonants) {
        if (c <= 'Z' && before >= 'a') {
            return TOKEN;
        }
        if (consonants > 2 && c != before) {
            return 90;
        }
        if (consonants == 2 && before <= 'Z') {
            return 50;
        }
        return c <= 'Z' || c == before ? 30 : PLAIN_LETTER;
    }

    private static int other(int c, int before) {
        if (c > 0x7F) {
            int at = Arrays.binarySearch(STARTS, c);
            return SCRIPTS[at < 0 ? -at - 2 : at][1];
        }
        if (c == ' ') {
            return before > 0x7F ? 30 : 0;
        }
        if (c < ' ') {
            return JsonSize.of((char) c) * TOKEN / 2;
        }
        return c == before && c != '"' && c != '\\' ? 25 : 90;
    }

    private static boolean isLetter(int c) {
        return (char) ((c | 0x20) - 'a') < 26;
    }

    private static boolean isVowel(int letter) {
        return (VOWELS >>> (letter & 31) & 1) != 0;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
