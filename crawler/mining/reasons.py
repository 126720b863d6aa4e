"""Why something was left out on the way from an imported file to the candidates."""

from corpus.language import N_

# Beside those in `crawler.reasons`.
LABELS = {
    "too_long": N_("too long for an article"),
    "not_the_story": N_("a caption, a byline, a link or a repeated paragraph"),
    # Sentences
    "short_sentence": N_("too short"),
    "long_sentence": N_("too long"),
    "fragment": N_("a heading or an incomplete sentence"),
    "list_item": N_("an item of a list"),
    "caption": N_("a picture's caption"),
    "part_of_a_quotation": N_("part of a longer quotation"),
    "boilerplate": N_("boilerplate that recurs across topics"),
    "unreadable_article": N_("in an article that mining could not read"),
    "unreadable_topic": N_("in a topic that mining could not pair"),
    "in_a_copied_article": N_("in an article that copies another"),
    "repeated_sentence": N_("the same words as in another article of its topic"),
    # Pairs
    "too_many_partners": N_("the sentence has many closer partners"),
    "joins_two_splits": N_("would link training and test data"),
    "would_join_groups": N_("a hard negative that would link splits or make a group too large"),
}
