// The columns of the plain files, with their usual names.
import type { Column } from '../tables/columns';

export const ARTICLE_COLUMNS = {
  id: {
    names: [
      'article_id',
      'news_id',
      'id',
      'item_id',
      'doc_id',
      'story_id',
      'content_id',
      'nid',
      'article',
      'item',
    ],
    required: true,
  },
  title: {
    names: ['title', 'headline', 'article_title', 'news_title', 'headline_text', 'heading', 'text'],
    required: true,
  },
  abstract: { names: ['abstract', 'summary', 'subtitle', 'description', 'standfirst', 'teaser', 'lead'] },
  body: {
    names: [
      'body',
      'article_body',
      'body_text',
      'full_text',
      'article_text',
      'content',
      'full_content',
      'article_content',
      'html',
      'text',
    ],
  },
  category: {
    names: ['category_str', 'category_name', 'category', 'section', 'categories', 'vertical', 'topic'],
  },
  subcategory: { names: ['subcategory', 'subsection', 'subvertical'] },
  published: {
    names: [
      'published',
      'published_at',
      'published_time',
      'publication_time',
      'publication_date',
      'published_date',
      'publish_time',
      'publish_date',
      'pub_date',
      'created_at',
      'date',
      'time',
      'timestamp',
    ],
  },
  /** Where the day and the time of day are two columns. */
  date: { pattern: /^(pub(lish(ed)?|lication)?)?(date|day)$/ },
  time: { pattern: /^(pub(lish(ed)?|lication)?)?time(ofday)?$/ },
  entities: {
    names: ['entities', 'title_entities', 'entity_ids', 'wikidata_ids', 'ner_clusters'],
    isList: true,
  },
  url: { names: ['url', 'link', 'permalink', 'href', 'article_url', 'canonical_url'] },
  image: { names: ['image', 'image_url', 'thumbnail', 'thumbnail_url', 'img', 'picture', 'photo'] },
  tags: { names: ['tags', 'keywords'], isList: true },
  fields: { names: ['fields'] },
  removed: { names: ['removed'] },
} satisfies Record<string, Column>;

export const EVENT_COLUMNS = {
  reader: {
    names: [
      'reader_id',
      'reader',
      'user_id',
      'user',
      'uid',
      'visitor_id',
      'visitor',
      'customer_id',
      'member_id',
    ],
    required: true,
  },
  article: {
    names: [
      'article_id',
      'article',
      'news_id',
      'item_id',
      'item',
      'news',
      'doc_id',
      'story_id',
      'content_id',
      'click_article_id',
      'nid',
    ],
    required: true,
  },
  time: {
    names: [
      'time',
      'timestamp',
      'datetime',
      'event_time',
      'event_timestamp',
      'click_time',
      'click_timestamp',
      'clicked_at',
      'impression_time',
      'created_at',
      'ts',
      'date',
    ],
    isTelling: true,
  },
  /** Where the day and the time of day are two columns. */
  date: { names: ['date', 'day', 'event_date', 'click_date', 'impression_date'] },
  impression: { names: ['impression_id', 'impression', 'slate_id', 'request_id'] },
  clicked: {
    names: [
      'clicked',
      'click',
      'is_click',
      'is_clicked',
      'was_clicked',
      'label',
      'event_type',
      'event',
      'event_name',
      'action',
      'type',
    ],
    pattern: /^(is|has|was|did|got|user)?click(ed)?(flag|yn|ind|indicator|bool|label)?$/,
    isTelling: true,
  },
  reaction: { names: ['reaction', 'feedback', 'like', 'liked', 'vote'] },
  disliked: { names: ['dislike', 'disliked'] },
} satisfies Record<string, Column>;

export type EventRole = keyof typeof EVENT_COLUMNS;
