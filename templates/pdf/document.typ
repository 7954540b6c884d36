{# A whole document from render/views.py: a revision sheet, Q&A or a preview. #}
{% from "pdf/question.typ" import begin %}
{% from "pdf/blocks.typ" import show %}
{{ begin(document.title, left=document.foot[0], right=document.foot[1]) }}
#heading({{ document.title }})
#note({{ document.about }})

{{ show(document.blocks) }}
