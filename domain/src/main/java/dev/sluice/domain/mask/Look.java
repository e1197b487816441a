package dev.sluice.domain.mask;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a column's values look like, for suggesting a mask. No answer depends on it. */
public enum Look {
    KNOWN_SECRET(
            "password hashes, keys or other credentials",
            text -> !new SecretText(Masking.BUILT_IN).mask(text).equals(text)),
    CARD_NUMBER("card numbers", shaped("[3-6]([ -]?[0-9]){12,18}").and(Look::passesLuhn)),
    BANK_ACCOUNT("bank accounts", shaped("[A-Z]{2}[0-9]{2}( ?[A-Z0-9]){11,30}").and(Look::isIban)),
    RANDOM_TOKEN("random tokens", shaped("[A-Za-z0-9+/_-]{20,200}={0,2}").and(Look::isJumbled)),
    SOCIAL_SECURITY_NUMBER("social security numbers", shaped("[0-9]{3}-[0-9]{2}-[0-9]{4}")),
    EMAIL("e-mail addresses", shaped("[^@\\s]{1,64}@[\\p{L}0-9.-]{1,200}\\.\\p{L}{2,24}")),
    IP_ADDRESS("IP addresses", shaped("([0-9]{1,3}\\.){3}[0-9]{1,3}|(?i:(?=.*::|(.*:){7})[0-9a-f:]{3,39})")),
    PHONE("phone numbers", shaped("\\+[0-9]([ ().-]{0,2}[0-9]){7,14}|\\(?[0-9]{3}[ ).-]{1,2}[0-9]{3}[ .-][0-9]{4}"));

    private static final int LONGEST_JUDGED = 4_000;

    private final String label;

    @SuppressWarnings("ImmutableEnumChecker") // Each test is a pure function.
    private final Predicate<String> test;

    Look(String label, Predicate<String> test) {
        this.label = label;
        this.test = test;
    }

    public String label() {
        return label;
    }

    /** False for personal data, which can have pseudonyms instead of a mask. */
    public boolean isSecret() {
        return this == KNOWN_SECRET || this == CARD_NUMBER || this == RANDOM_TOKEN;
    }

    /** One known secret is enough. Any other look could be chance, so half of the values must have it. */
    public static Optional<Look> of(String column, List<String> values) {
        List<String> texts = values.stream()
                .map(text -> text.substring(0, Math.min(text.length(), LONGEST_JUDGED))
                        .strip())
                .filter(text -> !text.isEmpty())
                .toList();
        List<String> segments = Segments.of(column);
        boolean identifies = !segments.isEmpty() && segments.getLast().equals("id");
        return Stream.of(values())
                .filter(look -> !(identifies && (look == RANDOM_TOKEN || look == CARD_NUMBER)))
                .filter(look -> {
                    long count = texts.stream().filter(look.test).count();
                    return count > 0 && (look == KNOWN_SECRET || 2 * count >= texts.size());
                })
                .findFirst();
    }

    private static Predicate<String> shaped(String regex) {
        Predicate<String> matches = Pattern.compile(regex).asMatchPredicate();
        return text -> text.length() < 300 && matches.test(text);
    }

    private static boolean passesLuhn(String number) {
        int[] digits = number.chars()
                .filter(Character::isDigit)
                .map(digit -> digit - '0')
                .toArray();
        int sum = 0;
        for (int i = 0; i < digits.length; i++) {
            int weighted = digits[digits.length - 1 - i] * (1 + i % 2);
            sum += weighted / 10 + weighted % 10;
        }
        return sum % 10 == 0;
    }

    private static boolean isIban(String text) {
        String plain = text.replace(" ", "");
        String digits = (plain.substring(4) + plain.substring(0, 4))
                .chars()
                .mapToObj(character -> Integer.toString(Character.digit(character, 36)))
                .collect(Collectors.joining());
        return new BigInteger(digits).mod(BigInteger.valueOf(97)).equals(BigInteger.ONE);
    }

    /** Random text changes between capitals, small letters and digits far more often than names or hexadecimal ids do. */
    private static boolean isJumbled(String text) {
        long changes = IntStream.range(1, text.length())
                .filter(i -> Character.getType(text.charAt(i)) != Character.getType(text.charAt(i - 1)))
                .count();
        return 2 * changes >= text.length()
                && text.chars().anyMatch(Character::isUpperCase)
                && text.chars().anyMatch(Character::isLowerCase);
    }
}
